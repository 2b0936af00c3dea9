"""The browser's table: a local server, and a page with no rules of its own."""

"""The one chart style, and the kinds of chart."""

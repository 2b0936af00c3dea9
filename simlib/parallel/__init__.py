"""Work that is cut into pieces and done on every core, with its progress shown."""

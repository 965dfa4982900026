"""What plug-ins inherit from, and their loader."""

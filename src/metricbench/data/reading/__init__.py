"""From a user's file, in any of the formats that people save, to a sheet of cells."""

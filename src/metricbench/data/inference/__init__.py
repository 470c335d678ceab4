"""From a sheet of cells to a typed table: each column's kind, levels and missing values."""

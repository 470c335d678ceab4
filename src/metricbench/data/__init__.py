"""From a source file to an array: catalogue, cache, typed table and encodings."""

"""One graph for symbols, hybridized blocks and files, and its way to generated code."""

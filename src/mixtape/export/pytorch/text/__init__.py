"""Python source as a person would lay it out."""

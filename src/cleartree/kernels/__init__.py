"""All the compiled code: arrays in, arrays out."""

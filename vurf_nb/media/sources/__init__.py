"""Where frames come from: a file, images, memory, or other clips joined together."""

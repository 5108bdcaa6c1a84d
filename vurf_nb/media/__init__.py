"""Video and the other values that programs pass round; decoding, encoding and drawing."""

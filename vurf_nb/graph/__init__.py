"""A graph of questions, put to a vision-language model at each sampled frame of a video."""

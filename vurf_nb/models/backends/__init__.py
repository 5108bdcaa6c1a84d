"""The back ends that run models, here or on a server. They import heavy packages on first use."""

"""One small protocol for each role, and the back ends that fill them."""

"""What leaves the kernel: pages, saved files, and the choice of what they may hold."""

"""Reading question sets, and finding their videos and transcripts."""

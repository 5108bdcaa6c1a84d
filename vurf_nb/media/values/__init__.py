"""What steps give and take besides video: intervals, tracks, poses, masks and transcripts."""

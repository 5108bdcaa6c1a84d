"""An evaluation's figures, tables and plots."""

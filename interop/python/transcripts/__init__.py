"""Programs that run one tool loop on the scripted model, and print its transcripts."""

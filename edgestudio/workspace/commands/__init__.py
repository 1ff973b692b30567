"""What the user can do. A command changes the document or the view, and everything else follows from that."""

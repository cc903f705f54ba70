"""What a page is made of and what its exploration gives: plain data, with no input or output."""

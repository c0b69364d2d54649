"""Text extraction from the binary doc format of Word 97 to 2003."""

"""What every game uses, and that knows none of them."""

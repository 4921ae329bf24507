"""Reading text, writing files safely, and versioned documents."""

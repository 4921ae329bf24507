"""What depends on the machine: optional libraries, waiting, and breaking into a loop."""

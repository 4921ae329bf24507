"""What the algorithms for hidden information share. No answer rests on more than is observed."""

"""From the IR to code that runs: LLVM's assembly text, and then this processor's object code."""

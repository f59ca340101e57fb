"""Work on the store as a whole: undo, emptying the trash, restoring, checking and repair."""

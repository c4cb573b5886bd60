// Counts the times that the user has pressed Ctrl-C, without changing what that does.
#pragma once

// If the program has a handler for Ctrl-C, counts its calls for as long as it stays in place. lua5.4 puts its
// own back for each chunk, so call this again before long work.
void interrupt_watch(void);

// Counts one that was noticed in another way.
void interrupt_note(void);

unsigned interrupt_count(void);

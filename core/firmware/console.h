/* The bytes that `mirrorball conform --elf` exchanges with firmware. */
#ifndef CONSOLE_H
#define CONSOLE_H

char console_get(void);
void console_put(char byte);

int main(void);

#endif

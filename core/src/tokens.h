/* A pattern is a string: its name, a colon, then one character for each token. */
#ifndef MB_TOKENS_H
#define MB_TOKENS_H

enum {
    MB_NAME_END = ':',
    MB_PRE_INITIATOR_S = 'I',
    MB_PRE_RESPONDER_S = 'R',
    MB_TOKEN_E = 'e',
    MB_TOKEN_S = 's',
    MB_TOKEN_PSK = 'p',
    /* In a DH token, bit 1 is set if the initiator's key is static, bit 0 if the responder's. */
    MB_TOKEN_EE = '0',
    MB_TOKEN_ES = '1',
    MB_TOKEN_SE = '2',
    MB_TOKEN_SS = '3',
    MB_MESSAGE_END = '.'
};

#endif

/* A batch that takes several equations names each forgery, on either side of where they meet. */
#include "expect.h"
#include "mirrorball.h"

#include <stdio.h>

enum { COUNT = 600 };

int main(void) {
    static const size_t places[] = {0, 255, 256, 511, 512, COUNT - 1, COUNT}; /* the last is none */
    static const uint8_t seed[MB_KEY_BYTES] = {1};
    static uint8_t texts[COUNT][2], signatures[COUNT][MB_SIGNATURE_BYTES];
    static mb_signed_text batch[COUNT];
    mb_ed25519_keypair pair;
    mb_ed25519_keypair_from_seed(&pair, seed);
    for (size_t i = 0; i < COUNT; i++) {
        texts[i][0] = (uint8_t)i;
        texts[i][1] = (uint8_t)(i >> 8);
        EXPECT(mb_ed25519_sign(&pair, texts[i], 2, signatures[i]) == MB_OK);
        batch[i].public_key = pair.public_key;
        batch[i].signature = signatures[i];
        batch[i].text = texts[i];
    }
    for (size_t round = 0; round < sizeof places / sizeof *places; round++) {
        const size_t forged = places[round];
        for (size_t i = 0; i < COUNT; i++) {
            batch[i].length = i == forged ? 1 : 2;
            batch[i].is_valid = i == forged;
        }
        EXPECT(mb_ed25519_verify_batch(batch, COUNT) == (forged < COUNT ? MB_REJECTED : MB_OK));
        for (size_t i = 0; i < COUNT; i++) {
            EXPECT(batch[i].is_valid == (i != forged));
        }
    }
    puts("all kept");
    return 0;
}

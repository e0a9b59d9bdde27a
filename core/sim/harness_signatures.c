/* Ed25519, in the form in which the signature is followed by the text. */
#include "bytes.h"
#include "harness_parts.h"

mb_status serve_ed25519_sign(void) {
    mb_ed25519_keypair pair;
    mb_ed25519_keypair_from_seed(&pair, next_field().bytes);
    const field text = next_field();
    output_length = MB_SIGNATURE_BYTES + text.length;
    mb_copy(HARNESS_OUTPUT + MB_SIGNATURE_BYTES, text.bytes, text.length);
    return mb_ed25519_sign(&pair, text.bytes, text.length, HARNESS_OUTPUT);
}

mb_status serve_ed25519_open(void) {
    const uint8_t *public_key = next_field().bytes;
    const field message = next_field();
    if (message.length < MB_SIGNATURE_BYTES) {
        return MB_REJECTED;
    }
    output_length = message.length - MB_SIGNATURE_BYTES;
    mb_copy(HARNESS_OUTPUT, message.bytes + MB_SIGNATURE_BYTES, output_length);
    return mb_ed25519_verify(public_key, HARNESS_OUTPUT, output_length, message.bytes);
}

/* The factory's part: makes a device's static key, and signs it with the root key.
 *
 * ROOT is a file that holds the root's seed, and is made if it is missing. No device gets it. */
#include "identity.h"
#include "link.h"

#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
    require(count == 3, "usage: enrol ROOT IDENTITY");
    mb_generator generator;
    mb_ed25519_keypair root;
    seed(&generator);
    if (access(arguments[1], F_OK) == 0) {
        require(read_file(arguments[1], root.seed, sizeof root.seed), "ROOT is not a root key");
        mb_ed25519_keypair_from_seed(&root, root.seed);
    } else {
        require(mb_ed25519_keypair_generate(&root, mb_generator_random, &generator) == MB_OK,
                "no key");
        require(create_file(arguments[1], root.seed, sizeof root.seed), "cannot write ROOT");
    }

    identity device = {.version = IDENTITY_VERSION};
    require(mb_keypair_generate(&device.static_key, mb_generator_random, &generator) == MB_OK &&
                mb_ed25519_sign(&root, device.static_key.public_key, MB_KEY_BYTES,
                                device.signature) == MB_OK,
            "no key");
    memcpy(device.root, root.public_key, MB_KEY_BYTES);
    require(create_file(arguments[2], &device, sizeof device),
            "cannot write IDENTITY, or it exists");
    mb_wipe(&device, sizeof device);
    mb_wipe(&root, sizeof root);
    mb_wipe(&generator, sizeof generator);
    return 0;
}

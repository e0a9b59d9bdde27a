/* On the host, each request arrives on stdin as a field, and responses go to stdout. */
#include "harness.h"

#include <stdio.h>

int main(void) {
    uint8_t header[HARNESS_LENGTH_BYTES];
    while (fread(header, 1, sizeof header, stdin) == sizeof header) {
        const size_t length = harness_length_at(header);
        if (length > HARNESS_BYTES || fread(harness_request, 1, length, stdin) != length) {
            return 1;
        }
        const size_t written = harness_serve();
        if (fwrite(harness_response, 1, written, stdout) != written) {
            return 1;
        }
    }
    return 0;
}

#include "server/http/private.h"

#include <openssl/pem.h>

#include "validators/input/tree.h"

enum { MAX_PEM_BYTES = 1 << 20 };

static char *read_pem(const char *flag, const char *path, struct kg_arena *arena,
                      struct kg_error *err)
{
    struct kg_tree file = kg_tree_local(arena, path);
    struct kg_buffer text = { 0 };

    if (kg_tree_read(&file, ".", MAX_PEM_BYTES, &text, err) == KG_OK)
        return kg_buffer_finish(&text, arena);
    kg_buffer_free(&text);
    kg_error_set(err, "%s %s: %s", flag, path, err->message);
    return NULL;
}

/* libmicrohttpd would only say that it did not start. */
static enum kg_result check_pair(const struct kg_tls *tls, struct kg_error *err)
{
    BIO *certificate_text = BIO_new_mem_buf(tls->certificate, -1);
    BIO *key_text = BIO_new_mem_buf(tls->key, -1);
    X509 *certificate = PEM_read_bio_X509(certificate_text, NULL, NULL, NULL);
    EVP_PKEY *key = PEM_read_bio_PrivateKey(key_text, NULL, NULL, "");
    const char *fault = NULL;

    if (!certificate)
        fault = "--tls-cert holds no PEM certificate";
    else if (!key)
        fault = "--tls-key holds no PEM key, or one that needs a password";
    else if (X509_check_private_key(certificate, key) != 1)
        fault = "--tls-key is not the key of the first certificate in --tls-cert";
    EVP_PKEY_free(key);
    X509_free(certificate);
    BIO_free(key_text);
    BIO_free(certificate_text);
    return fault ? kg_error_set(err, "%s", fault) : KG_OK;
}

enum kg_result kg_tls_load(struct kg_tls *tls, const struct kg_config *config,
                           struct kg_arena *arena, struct kg_error *err)
{
    if (!(tls->certificate = read_pem("--tls-cert", config->tls_cert, arena, err)) ||
        !(tls->key = read_pem("--tls-key", config->tls_key, arena, err)))
        return KG_FAILED;
    return check_pair(tls, err);
}

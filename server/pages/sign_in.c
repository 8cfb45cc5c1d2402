/* Signing in and out, and the page for a refused request, which may ask to sign in. */
#include <string.h>

#include "server/http/access.h"
#include "server/pages/pages.h"
#include "server/pages/view.h"

/* `complaint` may be NULL. */
static struct kg_reply sign_in_page(struct kg_request *req, const char *next, const char *complaint)
{
    struct kg_view view = kg_view_begin(req, NULL, "Sign in");

    kg_markup(view.out, "<form class='card sign-in' method='post' action='/sign-in'>"
                        "<h1>Sign in</h1>");
    if (complaint)
        kg_markup(view.out, "<p class='notice bad' role='alert'>%s</p>", complaint);
    kg_markup(view.out,
              "<input type='hidden' name='next' value='%s'><label>Token"
              "<input type='password' name='token' autocomplete='current-password' required "
              "autofocus></label><button class='primary'>Sign in</button>"
              "<p class='note'>The first token is in <code>admin.token</code> in the daemon’s data "
              "folder. <code>kernelgated token create</code> makes more.</p></form>\n",
              next);
    return kg_view_end(&view);
}

struct kg_reply kg_pages_sign_in_form(struct kg_request *req)
{
    const char *next = kg_request_text(req, "next");

    return req->daemon->config->no_auth ? kg_link_redirect(req, next)
                                        : sign_in_page(req, next, NULL);
}

struct kg_reply kg_pages_sign_in(struct kg_request *req)
{
    const char *given = kg_request_text(req, "token"), *next = kg_request_text(req, "next");
    struct kg_texts words = kg_text_split(req->arena, given ? given : "", "\r\n");
    struct kg_api_token token;

    if (words.count != 1 || !kg_store_find_token(req->store, words.items[0], req->arena, &token)) {
        struct kg_reply reply = sign_in_page(req, next, "That token is unknown or revoked.");
        kg_request_set_header(req, "WWW-Authenticate", "Bearer");
        reply.status = 401;
        return reply;
    }
    kg_access_set_cookie(req, words.items[0]);
    return kg_link_redirect(req, next);
}

struct kg_reply kg_pages_sign_out(struct kg_request *req)
{
    kg_access_set_cookie(req, NULL);
    return kg_link_redirect(req, "/");
}

static struct kg_reply problem_page(struct kg_request *req, const struct kg_reply *problem)
{
    struct kg_view view = kg_view_begin(req, NULL, kg_reply_title(problem));

    kg_markup(view.out,
              "<div class='card empty'><h1>%s</h1><p class='sentence'>%s.</p>"
              "<a class='button' href='/'>Go to the overview</a></div>\n",
              kg_reply_title(problem),
              kg_html_clip(req->arena, problem->detail, KG_HTML_PROSE_BYTES));
    return kg_view_end(&view);
}

void kg_pages_write_problem(struct kg_request *req, struct kg_reply *reply)
{
    const char *next = strcmp(req->method, "POST") == 0 ? "/" : kg_link_asked(req);
    struct kg_reply page = reply->problem == KG_UNAUTHORIZED ? sign_in_page(req, next, NULL)
                                                             : problem_page(req, reply);

    reply->body = page.body;
    reply->media_type = page.media_type;
}

/* Signing in and out, and the page for a refused request, which may ask to sign in. */
#include <string.h>

#include "server/http/session.h"
#include "server/pages/private.h"

/* The form posts the token to `action`, beside the fields. `complaint` may be NULL. */
static struct kg_reply sign_in_page(struct kg_request *req, const char *action,
                                    const struct kg_pairs *fields, const char *complaint)
{
    struct kg_view view = kg_view_begin(req, NULL, "Sign in");
    bool resumes = strcmp(action, "/sign-in") != 0;

    kg_markup(view.out, "<form class='card sign-in' method='post' action='%s'><h1>Sign in</h1>",
              action);
    if (resumes)
        kg_markup(view.out, "<p>You were signed out, so nothing has been changed yet. What you "
                            "entered is kept.</p>");
    if (complaint)
        kg_markup(view.out, "<p class='notice bad' role='alert'>%s.</p>",
                  kg_html_sentence(req->arena, complaint));
    for (size_t i = 0; i < fields->count; i++)
        kg_markup(view.out, "<input type='hidden' name='%s' value='%s'>", fields->items[i].name,
                  fields->items[i].value);
    kg_markup(view.out,
              "<label>Token<input type='password' name='token' autocomplete='current-password' "
              "required autofocus></label><button class='primary'>%s</button>",
              resumes ? "Sign in and send it" : "Sign in");
    kg_view_token_advice(&view);
    kg_markup(view.out, "</form>\n");
    return kg_view_end(&view);
}

static struct kg_reply sign_in_before(struct kg_request *req, const char *next)
{
    return sign_in_page(req, "/sign-in",
                        &(struct kg_pairs){ &(struct kg_pair){ "next", next }, 1, 1 }, NULL);
}

struct kg_reply kg_pages_sign_in_form(struct kg_request *req)
{
    const char *next = kg_request_text(req, "next");

    return req->daemon->config->no_auth ? kg_link_redirect(req, next) : sign_in_before(req, next);
}

/* Admission has signed the browser in, as it does for any form with a token. */
struct kg_reply kg_pages_sign_in(struct kg_request *req)
{
    if (!req->form_token)
        return kg_reply_problem(req, KG_UNAUTHORIZED, "the form has no token");
    return kg_link_redirect(req, kg_request_text(req, "next"));
}

struct kg_reply kg_pages_sign_out(struct kg_request *req)
{
    kg_session_end(req);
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

static struct kg_reply page_for(struct kg_request *req, const struct kg_reply *problem)
{
    if (problem->problem != KG_UNAUTHORIZED)
        return problem_page(req, problem);
    if (req->route->body != KG_FORM_BODY)
        return sign_in_before(req, kg_link_asked(req));
    return sign_in_page(req, req->path, &req->typed, req->form_token ? problem->detail : NULL);
}

void kg_pages_write_problem(struct kg_request *req, struct kg_reply *reply)
{
    struct kg_reply page = page_for(req, reply);

    reply->body = page.body;
    reply->media_type = page.media_type;
}

/* The upload page. static/upload.js sends its files to the API. */
#include "server/pages/form.h"
#include "server/pages/pages.h"

static void write_form(const struct kg_view *view)
{
    kg_markup(view->out,
              "<form id='upload' class='card padded' hidden>"
              "<label class='drop'><strong>Drop an archive, a folder or files here</strong>"
              "<span>tar, gz, zst, xz, zip, wheel, deb or rpm; logic YAML; benchmark JSON</span>"
              "<input type='file' multiple></label><div class='filters'>");
    if (!view->req->caller.project)
        kg_form_text(view, "project", "Project");
    kg_form_text(view, "branch", "Branch");
    kg_form_text(view, "commit", "Commit");
    kg_form_text(view, "suite", "Suite");
    kg_form_checker(view, "Find by content");
    kg_markup(
        view->out,
        "</div><p class='notice bad sentence' role='alert' hidden></p>"
        "<div class='send'><button class='primary' disabled>Check</button>"
        "<span class='note' role='status'></span>"
        "<progress aria-label='Upload' hidden></progress></div></form>"
        "<script type='module' src='/static/upload.js'></script>"
        "<noscript><p class='notice plain'>Uploading here needs JavaScript.</p></noscript>\n");
}

struct kg_reply kg_pages_upload(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/upload", "Upload");

    kg_view_heading(
        &view, "Upload",
        "The run joins its project’s history. To leave main’s as it is, give another branch.");
    if (req->caller.role >= KG_WRITE)
        write_form(&view);
    else
        kg_markup(view.out,
                  "<p class='notice warning'>Uploading needs a token that may write.</p>");
    kg_markup(view.out, "<h2>From a terminal</h2><div class='card padded'>");
    kg_view_curl_command(&view);
    kg_markup(view.out, "</div>");
    return kg_view_end(&view);
}

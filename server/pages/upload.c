/* The upload page. static/upload.js sends its files to the API. */
#include "server/branch.h"
#include "server/pages/private.h"
#include "server/store/history/projects.h"
#include "server/store/state/default_branch.h"

/* The script reads each project's default branch from this list. */
static void write_project(const struct kg_view *view)
{
    const struct kg_request *req = view->req;
    struct kg_texts names =
        kg_store_list_project_names(req->store, req->caller.project, view->arena);
    const char *likely = names.count == 1 ? names.items[0] : "default";

    if (req->caller.project)
        kg_markup(view->out, "<input type='hidden' name='project' value='%s'>",
                  req->caller.project);
    else
        kg_markup(view->out,
                  "<label>Project<input type='text' name='project' list='projects' value='%s' "
                  "placeholder='%s'></label>",
                  kg_request_text(req, "project"), likely);
    kg_markup(view->out, "<datalist id='projects'>");
    for (size_t i = 0; i < names.count; i++)
        kg_markup(view->out, "<option value='%s' data-branch='%s'></option>", names.items[i],
                  kg_store_default_branch(req->store, names.items[i], NULL, view->arena));
    kg_markup(view->out, "</datalist>");
}

static void write_form(const struct kg_view *view)
{
    kg_markup(
        view->out,
        "<form id='upload' class='card padded' hidden>"
        "<div class='drop'><strong>Drop a folder, an archive or files here</strong>"
        "<span>tar, gz, zst, xz, zip, 7z, wheel, deb or rpm; logic YAML; benchmark JSON</span><div>"
        "<label class='button'>Choose files<input class='unseen' type='file' multiple></label>"
        "<label class='button'>Choose a folder"
        "<input class='unseen' type='file' webkitdirectory></label></div></div>"
        "<div class='filters'>");
    write_project(view);
    /* A link that names a branch must not make the upload replace that branch's newest run. */
    kg_markup(view->out,
              "<label>Compare with<input type='text' name='base' value='%s'></label>"
              "<label>Record on<input type='text' name='branch' "
              "placeholder='" KG_TRIAL_BRANCH "'></label>"
              "<label>Commit<input type='text' name='commit'></label>"
              "<label>Suite<input type='text' name='suite' placeholder='Find by name'></label>",
              kg_request_text(view->req, "branch"));
    kg_form_checker(view, "Find by content");
    kg_markup(view->out,
              "<label>Workload log, for a library<input type='file' id='workload'></label>");
    kg_markup(
        view->out,
        "</div><p id='effect' class='notice plain' aria-live='polite'></p>"
        "<p class='notice bad sentence' role='alert' hidden></p>"
        "<div class='send'><button class='primary' disabled>Check</button>"
        "<span class='note' role='status'></span>"
        "<progress aria-label='Upload' hidden></progress></div></form>"
        "<script type='module' src='/static/upload.js'></script>"
        "<noscript><p class='notice plain'>Uploading here needs JavaScript.</p></noscript>\n");
}

struct kg_reply kg_pages_upload(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/upload", "Upload");

    kg_view_heading(&view, "Upload",
                    "Try a change before you push it, and see what it adds and fixes.");
    if (req->caller.role >= KG_WRITE)
        write_form(&view);
    else
        kg_markup(view.out,
                  "<p class='notice warning'>Uploading needs a token that may write.</p>");
    kg_markup(view.out,
              "<h2>From a terminal</h2><div class='card padded'>"
              "<p class='note'>This records the run on the default branch, as a CI job would.</p>");
    kg_view_curl_command(&view);
    kg_markup(view.out, "</div>");
    return kg_view_end(&view);
}

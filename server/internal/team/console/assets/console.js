// What a server cannot do for a page: keep a draft through a reload, tidy the history, and copy a token.
const { address, person } = document.body.dataset;
const lastSent = "last sent";

/** The fields that a person fills in. Hidden ones come fresh from the server, and the editor's base from its address. */
function fieldsOf(form) {
  return [...form.querySelectorAll("input, select, textarea")].filter(
    (field) => field.type !== "hidden" && field.autocomplete !== "off",
  );
}

/** A box counts as ticked only for the value that it had, such as the id of one task. */
const typedIn = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);

function restore(form, draft) {
  for (const field of fieldsOf(form)) {
    const typed = draft[field.name];
    if (typed === undefined || typed === typedIn(field)) continue;
    if (field.type === "checkbox") field.checked = typed === field.value;
    else field.value = typed;
    field.closest("details")?.setAttribute("open", "");
    form.querySelector("[data-restored]")?.removeAttribute("hidden");
  }
}

const versionIn = (editorAddress) => new URL(editorAddress, location).searchParams.get("version");

/**
 * An editor must be open on the version that its text came from, or a save would be merged wrongly. That is the draft's if there is one.
 * With none it is the latest, as when Back returns to a form that has been saved.
 */
function betterAddress(form, draft) {
  if (draft) return versionIn(draft.address) === versionIn(address) ? undefined : draft.address;
  return "outdated" in form.dataset ? form.action : undefined;
}

/** A draft lasts as long as its tab, or until its form has taken effect. An entry has one, whatever its version. */
function keepDraft(form) {
  const key = [person, address.replace(/\/edit\?.*/, "/edit"), form.getAttribute("action")].join(" ");
  const draft = JSON.parse(sessionStorage.getItem(key));
  // A form that the server sends back may have been merged, so it is newer than what this tab kept.
  const isReturned = document.body.dataset.returned === form.getAttribute("action");
  const better = !isReturned && betterAddress(form, draft);
  if (better) return location.replace(better);

  const save = () => {
    const fields = Object.fromEntries(fieldsOf(form).map((field) => [field.name, typedIn(field)]));
    sessionStorage.setItem(key, JSON.stringify({ address, fields }));
  };
  form.addEventListener("input", save);
  form.addEventListener("submit", () => sessionStorage.setItem(lastSent, key));
  form.querySelector("[data-discard]")?.addEventListener("click", () => sessionStorage.removeItem(key));
  if (isReturned) save();
  else restore(form, draft?.fields ?? {});
}

function forgetSentDraft() {
  if ("done" in document.body.dataset) sessionStorage.removeItem(sessionStorage.getItem(lastSent));
  sessionStorage.removeItem(lastSent);
}

/** After this, Back and reload get the page as it stands: they send no form again, and repeat no notice. */
function settleAddress() {
  if (!address) return;
  history.replaceState(null, "", address + location.hash);
  document.querySelector(".skip").href = `${address}#main`;
}

function offerCopy(button) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const secret = document.querySelector(".secret");
    getSelection().selectAllChildren(secret);
    // Over plain HTTP a page has no clipboard, and the older command is all there is.
    const isCopied = await (navigator.clipboard?.writeText(secret.textContent) ?? Promise.reject()).then(
      () => true,
      () => document.execCommand("copy"),
    );
    document.querySelector("[data-copied]").textContent = isCopied ? "Copied." : "It is selected. Copy it with the keyboard.";
  });
}

// The second click of a double click may land on the next page, on a button that was never seen.
addEventListener("click", (event) => event.detail > 1 && event.target.closest("button, .button") && event.preventDefault());

if (document.querySelector("[data-irreplaceable]")) {
  // Only sending the form again can bring this page back, so a reload must do that until the person leaves.
  addEventListener("click", (event) => event.target.closest("a:not(.skip)") && settleAddress());
} else {
  settleAddress();
}

// A page that the browser kept whole is out of date, and its forms would pass for ones that were sent already.
addEventListener("pageshow", (event) => event.persisted && location.reload());

document.querySelectorAll("[data-copy]").forEach(offerCopy);
forgetSentDraft();
document.querySelectorAll("form[data-draft]").forEach(keepDraft);

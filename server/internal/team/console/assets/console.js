// What a server cannot do for a page: keep a draft through a reload, tidy the history, and copy a token.
const { address, person } = document.body.dataset;
const lastSent = "last sent";

/** The fields that a person fills in. Hidden ones come fresh from the server, and the editor's base from its address. */
function fieldsOf(form) {
  return [...form.querySelectorAll("input, select, textarea")].filter(
    (field) => field.type !== "hidden" && field.getAttribute("autocomplete") !== "off",
  );
}

/** A box counts as ticked only for the value that it had, such as the id of one task. */
const typedIn = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);

function restore(form, draft) {
  for (const field of fieldsOf(form)) {
    const typed = draft.fields[field.name];
    // Repair ticks its box by the address, and that is newer than a draft from elsewhere.
    const isAskedFor = field.defaultChecked && draft.address !== address;
    if (typed === undefined || typed === typedIn(field) || isAskedFor) continue;
    if (field.type === "checkbox") field.checked = typed === field.value;
    else field.value = typed;
    field.closest("details")?.setAttribute("open", "");
    form.querySelector("[data-restored]")?.removeAttribute("hidden");
  }
}

/**
 * An editor must be open on the version that its text came from, or a save would be merged wrongly. That is the draft's if there is one.
 * With none it is the latest, as when Back returns to a form that has been saved.
 */
function betterAddress(form, draft) {
  const better = new URL(address, location);
  const version = draft && new URL(draft.address, location).searchParams.get("version");
  if (version && version !== better.searchParams.get("version")) better.searchParams.set("version", version);
  else if (!draft && "outdated" in form.dataset) better.searchParams.delete("version");
  else return undefined;
  return better;
}

/** A cancelled draft is gone for whoever opens the form anew, and is there for whoever goes back to it. */
function takeDraft(key) {
  const { isCancelled, ...draft } = JSON.parse(sessionStorage.getItem(key)) ?? {};
  if (!draft.fields || (isCancelled && performance.getEntriesByType("navigation")[0]?.type === "navigate")) {
    return sessionStorage.removeItem(key);
  }
  sessionStorage.setItem(key, JSON.stringify(draft));
  return draft;
}

/** A draft lasts as long as its tab, or until its form has taken effect. An entry has one, whatever its version. */
function keepDraft(form) {
  // Browsers refill forms by rules of their own, which know nothing of a text's base.
  form.setAttribute("autocomplete", "off");
  const key = [person, address.replace(/\/edit\?.*/, "/edit"), form.getAttribute("action")].join(" ");
  const draft = takeDraft(key);
  // A form that the server sends back may have been merged, so it is newer than what this tab kept.
  const isReturned = document.body.dataset.returned === form.getAttribute("action");
  const better = !isReturned && betterAddress(form, draft);
  if (better) return location.replace(better);

  const save = (isCancelled) => {
    const fields = Object.fromEntries(fieldsOf(form).map((field) => [field.name, typedIn(field)]));
    sessionStorage.setItem(key, JSON.stringify({ address, fields, isCancelled }));
  };
  form.addEventListener("input", () => save());
  form.addEventListener("submit", () => sessionStorage.setItem(lastSent, key));
  form.querySelector("[data-discard]")?.addEventListener("click", () => sessionStorage.getItem(key) && save(true));
  if (isReturned) save();
  else if (draft) restore(form, draft);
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

import { ask, messageOf, request } from "../api/client.js";
import { setToken, token } from "../api/token.js";
import { button, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { toast } from "../ui/toast.js";

const NAME_KEY = "fabtally.name";
const TITLE = "Mark this link repaired";

/** Records that a cable was repaired just now. @param {() => string | undefined} port as GUID:PORT, once it is known */
export function repairButton(port) {
  const start = () => open(port()).catch((error) => toast(messageOf(error)));
  return button({}, start, icon("check"), "Mark repaired");
}

/** @param {string | undefined} select */
async function open(select) {
  if (!select) {
    throw new Error("There is no link here to mark.");
  }
  const access = await ask("access");
  const dialog = h("dialog", { "aria-label": TITLE });
  const close = () => dialog.close();
  dialog.append(access.control_offered ? markForm(select, !access.control, close) : commandInstead(select, close));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {string} select @param {() => void} close */
const commandInstead = (select, close) =>
  h(
    "div",
    "fields",
    h("h2", "", TITLE),
    h("p", "", "This agent takes no changes over the network, since it has no token_file. On its host, run:"),
    h("code", "", `fabtally mark repaired ${select}`),
    h("div", "toolbar", button({}, close, "Close")),
  );

/** @param {string} select @param {boolean} needsToken @param {() => void} close */
function markForm(select, needsToken, close) {
  const author = h("input", { name: "author", required: true, maxlength: 1000, value: localStorage.getItem(NAME_KEY) });
  const reason = h("input", { name: "reason", maxlength: 1000, placeholder: "Replaced the cable" });
  const given = h("input", { name: "token", type: "password", required: true, pattern: "\\s*[!-~]+\\s*" });
  const refusal = h("p", { class: "refusal", role: "alert" });
  const submit = h("button", "primary", "Mark repaired");
  const form = h(
    "form",
    "fields",
    h("h2", "", TITLE),
    h("p", "", "Checks of it then count from now, and say whether the repair held. Its history stays as it is."),
    h("label", "", "Your name", author),
    h("label", "", "What was done", reason),
    needsToken && h("label", "", "The agent's control token", given),
    refusal,
    h("div", "toolbar", button({}, close, "Cancel"), submit),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    // A mistyped token must not replace the one that reading works with.
    const secret = needsToken ? given.value.trim() : token();
    try {
      const parameters = { type: "repaired", select, author: author.value, reason: reason.value };
      const [mark] = await request("mark", parameters, (answer) => answer.json(), { post: true, secret });
      setToken(secret ?? "");
      localStorage.setItem(NAME_KEY, author.value);
      close();
      toast(`Marked repaired. “fabtally mark undo ${mark.id}” takes it back.`);
      dispatchEvent(new Event("datachange"));
    } catch (error) {
      refusal.textContent = messageOf(error);
      submit.disabled = false;
    }
  });
  return form;
}

// Asks VS Code's JSON service what it offers. Reads [{schema, text}], where "|" marks the cursor, and
// prints a list of labels for each.
const { getLanguageService, TextDocument } = require("vscode-json-languageservice");

async function offered({ schema, text }) {
  const service = getLanguageService({});
  service.configure({ schemas: [{ uri: "memory:schema", fileMatch: ["*.json"], schema }] });
  const document = TextDocument.create("file:///edited.json", "json", 1, text.replace("|", ""));
  const cursor = document.positionAt(text.indexOf("|"));
  const completions = await service.doComplete(document, cursor, service.parseJSONDocument(document));
  return completions.items.map((item) => item.label);
}

const questions = JSON.parse(require("fs").readFileSync(0, "utf8"));
Promise.all(questions.map(offered)).then((answers) => console.log(JSON.stringify(answers)));

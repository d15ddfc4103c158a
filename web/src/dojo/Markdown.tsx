import markdownIt from "markdown-it";
import { useMemo } from "preact/hooks";

// HTML in the text stays text. Images are left out, since they would be outside requests.
const markdown = markdownIt({ html: false }).disable("image");

markdown.renderer.rules.link_open = (tokens, index, options, _, renderer) => {
  tokens[index]?.attrSet("target", "_blank");
  tokens[index]?.attrSet("rel", "noreferrer");
  return renderer.renderToken(tokens, index, options);
};

export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => markdown.render(text), [text]);
  // markdown-it has escaped it.
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

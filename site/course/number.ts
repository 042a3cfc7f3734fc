/** A number as people type it: 0.2, 0,2, 20%, 1/5, 2e-1 or 1,200. Two readings if the comma has two. */
export function readings(typed: string): number[] {
  const text = typed.replace(/[\s+=≈]/g, "").replace(/[−–]/g, "-");
  const [, top, bottom, percent] = text.match(/^([^/%]+)(?:\/([^/%]+))?(%?)$/) ?? [];
  const plain = (part = "") => {
    const isGrouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(part);
    const forms = [part.replace(",", "."), ...(isGrouped ? [part.replaceAll(",", "")] : [])];
    return forms.filter((form) => /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(form)).map(Number);
  };
  return plain(top)
    .flatMap((value) =>
      plain(bottom ?? "1").map((divisor) => value / divisor / (percent ? 100 : 1)),
    )
    .filter(Number.isFinite);
}

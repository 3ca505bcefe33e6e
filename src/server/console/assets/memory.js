// memory.js - What the browser keeps across a reload. It may refuse, and then nothing is kept.

function itemIn(getStorage, name) {
  return {
    load() {
      try {
        return getStorage().getItem(name);
      } catch {
        return null;
      }
    },
    save(text) {
      try {
        getStorage().setItem(name, text);
      } catch {
        // Storage is full, or forbidden.
      }
    },
  };
}

export const savedTheme = itemIn(() => localStorage, "oriel.theme");
// SQL may hold secrets, so it goes when the tab does.
export const savedDraft = itemIn(() => sessionStorage, "oriel.draft");

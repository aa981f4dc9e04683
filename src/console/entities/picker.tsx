import { useCombobox } from "downshift";
import { useState, type InputHTMLAttributes, type KeyboardEvent, type ReactNode } from "react";
import type { EntityKind } from "../generated/graphql.js";
import { EntitySummary } from "./entity-name.js";
import { distinguish, useSearch, type Match } from "./search.js";

const SUGGESTIONS = 8;

interface Props extends Pick<
  InputHTMLAttributes<HTMLInputElement>,
  "autoFocus" | "placeholder" | "required"
> {
  label: string;
  hideLabel?: boolean;
  kinds?: EntityKind[];
  onPick: (entity: Match) => void;
  /** Takes the text when Enter is pressed with no suggestion chosen. Without it, Enter picks the first. */
  onEnter?: (text: string) => void;
}

/** Search as you type. */
export function Picker({ label, hideLabel, kinds, onPick, onEnter, ...input }: Props): ReactNode {
  const [text, setText] = useState("");
  const { data, error, isFetching } = useSearch(text, SUGGESTIONS, kinds);
  const matches = (text.trim() && data?.search) || [];
  const { isOpen, highlightedIndex, getLabelProps, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items: matches,
    inputValue: text,
    selectedItem: null,
    defaultHighlightedIndex: onEnter ? -1 : 0,
    // Leaving the field must not pick whatever happens to be highlighted.
    stateReducer: (_, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputBlur ? { ...changes, selectedItem: null } : changes,
    onSelectedItemChange: ({ selectedItem }) => {
      if (!selectedItem) return;
      setText("");
      onPick(selectedItem);
    },
  });

  function press(event: KeyboardEvent): void {
    if (event.key === "Escape") setText("");
    if (event.key !== "Enter" || event.nativeEvent.isComposing || highlightedIndex >= 0 || !text.trim())
      return;
    event.preventDefault();
    onEnter?.(text);
  }

  return (
    <div className="field picker">
      <label {...getLabelProps()} className={hideLabel ? "unseen" : undefined}>
        {label}
      </label>
      <input
        placeholder="Type a name…"
        spellCheck={false}
        {...input}
        {...getInputProps({
          onChange: ({ currentTarget }) => setText(currentTarget.value),
          onBlur: () => setText(""),
          onKeyDown: press,
        })}
      />
      <div className="picker-menu" hidden={!isOpen || !text.trim()}>
        <ul {...getMenuProps()}>
          {matches.map((item, index) => (
            <li key={item.id} {...getItemProps({ item, index, "aria-selected": index === highlightedIndex })}>
              <EntitySummary
                entity={item}
                title={<bdi className="name">{item.name}</bdi>}
                detail={distinguish(item, matches)}
              />
            </li>
          ))}
        </ul>
        {matches.length === 0 && (
          <p className="note" role="status">
            {error?.message ?? (data && !isFetching ? "Nothing has a name like that." : "Searching…")}
          </p>
        )}
      </div>
    </div>
  );
}

import { LinkButton, type Look } from './button.tsx';

/** The browser streams it to disk. A refusal opens in a tab of its own, and leaves the page as it was. */
export const Download = (props: Look & { href: string }) => <LinkButton icon="download" target="_blank" {...props} />;

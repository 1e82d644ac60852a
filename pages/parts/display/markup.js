// HTML from our own templates, which have escaped users' text. Streamlit's st.html would strip the MathML from it.

export default function ({ data, parentElement: parent }) {
  const holder = (parent.holder ??= parent.appendChild(element("div")));
  if (parent.shown !== data.html) holder.innerHTML = parent.shown = data.html;
}

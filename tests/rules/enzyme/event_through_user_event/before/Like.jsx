import React from "react";

export default ({ onLike }) => <button onClick={onLike}>Like</button>;

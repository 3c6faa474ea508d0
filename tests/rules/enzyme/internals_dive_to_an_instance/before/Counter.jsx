import React from "react";

class Counter extends React.Component {
  state = { count: 0 };

  render() {
    return <button onClick={() => this.setState({ count: this.props.step })}>{this.state.count}</button>;
  }
}

export default (props) => <Counter step={2} {...props} />;

// Enough of Unity's editor for Apply Setup to run in. A member here replaces the generated one.

using System;
using System.Collections.Generic;
using System.Linq;
using UdonSharp;
using UnityEngine;
using UnityEngine.Events;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    public partial class Object
    {
        public static bool operator ==(Object left, Object right) => ReferenceEquals(left, right);
        public static bool operator !=(Object left, Object right) => !ReferenceEquals(left, right);
    }

    public partial class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public string name => gameObject.name;
    }

    public partial class Behaviour
    {
        public bool enabled { get; set; } = true;
    }

    public partial class GameObject : Object
    {
        internal static readonly List<GameObject> All = new List<GameObject>();
        private readonly List<Component> _components = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            transform = (Transform)Add(typeof(Transform));
            All.Add(this);
        }

        public Transform transform { get; }
        public bool activeSelf { get; private set; } = true;

        public void SetActive(bool active) => activeSelf = active;
        public Component GetComponent(Type type) => GetComponents(type).FirstOrDefault();
        public Component[] GetComponents(Type type) => _components.Where(type.IsInstanceOfType).ToArray();
        public T[] GetComponents<T>() => _components.OfType<T>().ToArray();
        public T[] GetComponentsInChildren<T>(bool inactiveToo) => GetComponents<T>().Concat(transform.Children.SelectMany(child => child.gameObject.GetComponentsInChildren<T>(inactiveToo))).ToArray();

        internal Component Add(Type type)
        {
            var component = (Component)Activator.CreateInstance(type);
            component.gameObject = this;
            _components.Add(component);
            return component;
        }
    }

    public partial class Transform : Component
    {
        internal readonly List<Transform> Children = new List<Transform>();

        public new GameObject gameObject => base.gameObject;
        public new string name => base.name;
        public Transform parent { get; private set; }
        public int childCount => Children.Count;

        public Transform GetChild(int index) => Children[index];
        public bool IsChildOf(Transform other) => this == other || (parent != null && parent.IsChildOf(other));

        public void SetParent(Transform newParent, bool staysInPlace)
        {
            parent?.Children.Remove(this);
            parent = newParent;
            parent?.Children.Add(this);
        }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        public GameObject[] GetRootGameObjects() => GameObject.All.Where(placed => placed.transform.parent == null).ToArray();
    }

    public static class SceneManager
    {
        public static Scene GetActiveScene() => new Scene();
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T>(T argument);

    public class UnityEventBase
    {
        internal readonly List<KeyValuePair<Object, string>> Calls = new List<KeyValuePair<Object, string>>();

        public int GetPersistentEventCount() => Calls.Count;
        public Object GetPersistentTarget(int index) => Calls[index].Key;
    }
}

namespace UnityEngine.UI
{
    public partial class Button { public UnityEventBase onClick { get; } = new UnityEventBase(); }
    public partial class Toggle { public UnityEventBase onValueChanged { get; } = new UnityEventBase(); }
    public partial class Slider { public UnityEventBase onValueChanged { get; } = new UnityEventBase(); }
}

namespace VRC.SDKBase
{
    public partial struct VRCUrl
    {
        private string Text { get; }

        public VRCUrl(string text) : this() => Text = text;

        public static VRCUrl Empty => new VRCUrl("");
    }
}

namespace VRC.Udon
{
    public class UdonBehaviour : UnityEngine.Behaviour
    {
        public void SendCustomEvent(string method) { }
    }
}

namespace UnityEditor
{
    public class MenuItem : Attribute { public MenuItem(string path) { } }

    public static class Selection
    {
        public static GameObject activeGameObject;
        public static Transform activeTransform => activeGameObject?.transform;
    }

    public static class Undo
    {
        public static void RegisterCreatedObjectUndo(Object created, string name) { }
        public static void RecordObject(Object changed, string name) { }
        public static Component AddComponent(GameObject owner, Type type) => owner.Add(type);

        public static void DestroyObjectImmediate(GameObject doomed)
        {
            doomed.transform.SetParent(null, false);
            GameObject.All.Remove(doomed);
        }
    }

    public static class EditorUtility { public static void SetDirty(Object changed) { } }
    public static class PrefabUtility { public static void RecordPrefabInstancePropertyModifications(Object changed) { } }

    public class SerializedObject
    {
        private readonly Object _owner;

        public SerializedObject(Object owner) => _owner = owner;

        public SerializedProperty FindProperty(string path)
        {
            return _owner.GetType().GetProperty(path.Split('.')[0])?.GetValue(_owner) is UnityEventBase listeners ? new SerializedProperty { Listeners = listeners } : null;
        }
    }

    public class SerializedProperty
    {
        internal UnityEventBase Listeners;
        public string stringValue;

        public SerializedProperty GetArrayElementAtIndex(int index) => new SerializedProperty { stringValue = Listeners.Calls[index].Value };
        public SerializedProperty FindPropertyRelative(string path) => this;
    }
}

namespace UnityEditor.Events
{
    public static class UnityEventTools
    {
        public static void AddStringPersistentListener(UnityEventBase listeners, UnityAction<string> call, string argument)
        {
            listeners.Calls.Add(new KeyValuePair<Object, string>((Object)call.Target, argument));
        }
    }
}

namespace UdonSharp.Compiler
{
    public static class UdonSharpCompilerV1 { public static void CompileSync() { } }
}

namespace UdonSharpEditor
{
    public static class UdonSharpUndo
    {
        public static UdonSharpBehaviour AddComponent(GameObject owner, Type type) => (UdonSharpBehaviour)owner.Add(type);
    }

    public static class UdonSharpEditorUtility
    {
        private static readonly Dictionary<UdonSharpBehaviour, VRC.Udon.UdonBehaviour> Backing = new Dictionary<UdonSharpBehaviour, VRC.Udon.UdonBehaviour>();

        public static VRC.Udon.UdonBehaviour GetBackingUdonBehaviour(UdonSharpBehaviour proxy)
        {
            return Backing.TryGetValue(proxy, out var known) ? known : Backing[proxy] = new VRC.Udon.UdonBehaviour();
        }
    }
}
